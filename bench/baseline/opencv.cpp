/* OpenCV on every core. Its float GaussianBlur runs on one thread, so each of ours blurs a band of
   rows. A band is a view into the rank's image, from which OpenCV reads the rows around it. */
extern "C" {
#include "baseline.h"
}

#include <omp.h>
#include <opencv2/imgproc.hpp>

static cv::Mat view(const slab *grid, int first_row, int rows) {
    return {rows, static_cast<int>(grid->layout.cols), grid->layout.cell_size == 1 ? CV_8U : CV_32F,
            slab_row(grid, first_row), static_cast<size_t>(grid->pitch) * grid->layout.cell_size};
}

void baseline_opencv_blur(const slab *out, const slab *image, double sigma) {
    const int radius = image->layout.halo_rows, rows = static_cast<int>(image->layout.rows);
    const int above = image->rank > 0 ? radius : 0;
    const int below = image->rank < image->ranks - 1 ? radius : 0;
    const cv::Mat source = view(image, -above, above + rows + below);
    const cv::Size kernel(2 * radius + 1, 2 * radius + 1);
    const int bands = std::min(omp_get_max_threads(), rows);

    slab_exchange(image, false);
#pragma omp parallel for
    for (int band = 0; band < bands; band++) {
        const int begin = rows * band / bands, end = rows * (band + 1) / bands;
        cv::GaussianBlur(source.rowRange(above + begin, above + end), view(out, begin, end - begin),
                         kernel, sigma, sigma, cv::BORDER_REPLICATE);
    }
}
