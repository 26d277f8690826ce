// What the starter file defines, for submissions that hold only the kernel.
#define TABLE_SIZE EXERCISE_TABLE_SIZE
