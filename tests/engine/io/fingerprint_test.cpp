#include "engine/io/fingerprint.h"

#include <gtest/gtest.h>

namespace scatterscope::test {
namespace {

TEST(Fingerprints, APieceIsCarriedPastSeveralGigabytes) {
    Fingerprint fingerprint{.bytes = 7'000'000'000};
    fingerprint.insert(0, bytes_of("a"));
    EXPECT_EQ(fingerprint.crc32, 0xF5C54413U);  // From zlib's crc32_combine64.
}

}  // namespace
}  // namespace scatterscope::test
