"""python -m warlex"""

from warlex.cli import main

if __name__ == "__main__":
    main()
