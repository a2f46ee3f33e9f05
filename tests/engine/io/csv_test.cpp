#include "engine/io/csv.h"

#include <gtest/gtest.h>

namespace scatterscope::test {
namespace {

TEST(Csv, TextStaysTextAndNumbersKeepTheirDigits) {
    EXPECT_EQ(to_csv({{"a", "b"}, {{"=1+1", -0.1}, {"x,\"y\"", {}}, {" @z", 1e-30}}}),
              "a,b\n'=1+1,-0.1\n\"x,\"\"y\"\"\",\n' @z,1e-30\n");
    EXPECT_EQ(to_csv({{"é"}}), std::string(byte_order_mark) + "é\n");
}

}  // namespace
}  // namespace scatterscope::test
