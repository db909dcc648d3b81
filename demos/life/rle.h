/* Patterns in the run-length encoding that Golly reads and writes. Rank 0 streams the file. */
#ifndef DEMOS_LIFE_RLE_H
#define DEMOS_LIFE_RLE_H

#include "demos/life/board.h"
#include "demos/life/rule.h"

enum { RLE_MAX_LINE = 256 };

typedef struct {
    int64_t rows, cols;
    char rule[RLE_MAX_LINE]; /* empty if the file names none */
} rle_header;

typedef struct rle_reader rle_reader;

/* Collective. Opens a file and gives every rank its header. A pattern whose size the file does
   not state is measured. */
rle_reader *rle_open(const char *path, rle_header *header);

/* Collective. Replaces the board by the pattern, centred, and frees the reader. */
void rle_load(rle_reader *reader, life_board board);

/* Collective. The file states the whole board and its border, so that a run can go on from it. */
void rle_save(const char *path, life_board board, life_rule rule, bool wraps);

#endif
