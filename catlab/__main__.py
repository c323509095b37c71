from catlab.cli import main

raise SystemExit(main())
