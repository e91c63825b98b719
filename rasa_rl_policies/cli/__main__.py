from rasa_rl_policies.cli.main import main

raise SystemExit(main())
