/* Life patterns and their rules. */
#include "demos/life/rle.h"
#include "demos/common/failure.h"
#include "demos/life/notation.h"
#include "tests/fuzz/fuzz.h"

void make_seeds(void) {
    ADD_SEED("#N Glider\nx = 3, y = 3, rule = B3/S23\nbob$2bo$3o!\n");
    ADD_SEED("\xef\xbb\xbf#r 23/36\r\nx = 0, y = 0\r\n6\r\n5A2$.O!");
    ADD_SEED("x = 70, y = 2, rule = S23/B36:T100,80\n70o$69bo!");
    ADD_SEED("2o$2o!");
}

static void check_rule(const char *text) {
    life_world world, again;
    if (life_parse_world(text, &world)) return;
    INSIST(!life_parse_world(life_name_rule(world.rule).text, &again));
    INSIST(again.rule.birth == world.rule.birth && again.rule.survival == world.rule.survival);
}

/* A pattern that is larger than the board is refused. */
bool fuzz(fuzz_input input) {
    static life_board board;
    if (!board.words) board = life_new_board(40, 131);
    rle_header header;
    rle_reader *reader = rle_open(as_file(0, input), &header);
    check_rule(header.rule);
    rle_load(reader, board);
    INSIST(life_population(board) <= header.rows * header.cols);
    return true;
}
