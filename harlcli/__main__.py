from harlcli.cli import main

main()
