"""`python -m navspider` is the navspider command."""

import sys

from navspider.cli.main import main

sys.exit(main())
