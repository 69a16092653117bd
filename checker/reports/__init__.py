"""One stored result to a page, a PDF, a Word file or a sheet."""
