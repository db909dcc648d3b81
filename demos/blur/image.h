/* Images as one matrix per channel, and their files. Every call is collective. */
#ifndef DEMOS_BLUR_IMAGE_H
#define DEMOS_BLUR_IMAGE_H

#include "demos/common/picture.h"

/* With two or four planes the last is alpha, and the others are multiplied by it, so that a pixel
   counts in a weighted mean only as far as it can be seen. */
typedef struct {
    demo_planes planes;    /* of float, of double where float would lose digits, or of uint8_t */
    picture_format format; /* of a PNG of this image */
    double black, white;   /* the values of the lowest and the highest PNG sample */
    bool stretched;        /* black and white are the extremes of the data, not of its type */
} blur_image;

/* Samples keep their values: 0 to 255, or 0 to 65535 in a 16-bit file. */
blur_image image_load_png(const char *path);

/* A two-dimensional array of any real type. One of uint8_t can be kept as it is. */
blur_image image_load_npy(const char *path, bool keeps_bytes);

/* Rings that grow ever finer, which show what detail a blur removes. */
blur_image image_test_card(void);

/* Turns planes of floats from 0 to 255 into planes of uint8_t. */
void image_narrow(blur_image *image);

void image_save_png(const blur_image *image, const char *path);

/* Frees what skel_finalize does not. */
void image_free(blur_image *image);

#endif
