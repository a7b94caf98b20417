"""`python -m seedsort`"""

from seedsort.cli import main

if __name__ == "__main__":
    main()
