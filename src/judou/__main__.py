from judou.cli.main import main

main()
