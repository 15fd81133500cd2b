from coldframe.cli import main

main()
