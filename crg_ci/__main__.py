import sys

from crg_ci.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
