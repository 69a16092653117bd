#!/usr/bin/env python
from plagiarism_site.cli import main

if __name__ == "__main__":
    main()
