from lessontag.cli import main

main(prog_name="lessontag")
