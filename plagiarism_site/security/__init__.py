"""What guards every request, and the pages that say why one was refused."""
