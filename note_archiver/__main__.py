from note_archiver.cli.main import main

main()
