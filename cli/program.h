/* The whole program, for main() and for the Python package. */
#ifndef CLI_PROGRAM_H
#define CLI_PROGRAM_H

/* Takes the words after the program's name, up to a NULL, and gives the exit status. It sets the
 * process's signals, and ends the process if memory runs out. */
int run_program(char *const *words);

#endif
