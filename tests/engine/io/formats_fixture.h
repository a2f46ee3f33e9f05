#pragma once

#include <fmt/format.h>

#include <boost/iostreams/device/back_inserter.hpp>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filtering_stream.hpp>
#include <opencv2/imgcodecs.hpp>

#include "engine/io/input.h"
#include "tests/support/arrays.h"
#include "tests/support/byte_order.h"
#include "tests/support/files.h"
#include "tests/support/fits_unit.h"

namespace scatterscope::test {

inline std::string encoded(const char* extension, const cv::Mat& image,
                           const std::vector<int>& options = {}) {
    std::vector<unsigned char> bytes;
    cv::imencode(extension, image, bytes, options);
    return {bytes.begin(), bytes.end()};
}

template <class Compressor>
std::string compressed(const std::string& bytes) {
    std::string result;
    boost::iostreams::filtering_ostream stream(Compressor() | boost::iostreams::back_inserter(result));
    stream << bytes;
    stream.reset();
    return result;
}
inline constexpr auto gzipped = compressed<boost::iostreams::gzip_compressor>;
inline constexpr auto bzipped = compressed<boost::iostreams::bzip2_compressor>;

class Formats : public testing::Test {
protected:
    Tensor read(const std::string& bytes) {
        return read_input(folder.write("file [1]", bytes),
                          {.non_finite = NonFinite::Keep, .dtype = DType::Float64});
    }
    std::vector<double> values(const std::string& bytes) { return values_of(read(bytes)); }
    std::string storage(const std::string& bytes) {
        return read_image(folder.write("file", bytes), {}).storage;
    }

    ScratchFolder folder;
};

}  // namespace scatterscope::test
