#include "tests/support/arrays.h"
#include "tests/support/fuzz_targets.h"

namespace scatterscope::test {
namespace {

std::string mutated(std::string bytes, Dice& dice) {
    for (Index edits = dice.between(1, 3); edits > 0 && !bytes.empty(); --edits) {
        const Index at = dice.between(0, std::ssize(bytes) - 1);
        const std::string word = dice.flip() ? std::string(1, static_cast<char>(dice.between(0, 255)))
                                             : dice.one_of({"", "0", "9", "-", "99999999999999999999",
                                                            "4294967296", "e99", "x", ",", "\n"});
        bytes.replace(at, dice.between(0, 2), word);
    }
    return bytes;
}

TEST(Parsers, RefuseOrReadAnyMutationOfTheirSeeds) {
    Dice dice(7);
    for (const FuzzTarget& target : fuzz_targets()) {
        for (const std::string& seed : target.seeds) {
            EXPECT_TRUE(target.accepts(seed)) << target.name << ' ' << testing::PrintToString(seed);
            for (int round = 0; round < 500; ++round) {
                const std::string bytes = mutated(seed, dice);
                EXPECT_NO_THROW(std::ignore = target.accepts(bytes))
                    << target.name << ' ' << testing::PrintToString(bytes);
            }
        }
    }
}

}  // namespace
}  // namespace scatterscope::test
