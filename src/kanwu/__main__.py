from kanwu.cli import main

main()
