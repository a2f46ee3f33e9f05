#include "engine/io/file_names.h"

#include "engine/io/json.h"
#include "tests/support/arrays.h"

namespace scatterscope::test {
namespace {

TEST(FileNames, OnlyBytesThatAreNotUtf8AreSpelledOut) {
    EXPECT_EQ(as_text("é 猫 🐈 \\x41"), "é 猫 🐈 \\x41");
    EXPECT_EQ(as_text("é/caf\xE9.png"), R"(é/caf\xE9.png)");
    EXPECT_EQ(as_text("\xC0\xAF \xED\xA0\x80 \xF4\x90\x80\x80"), R"(\xC0\xAF \xED\xA0\x80 \xF4\x90\x80\x80)");
}

TEST(FileNames, AnyBytesBecomeJsonAndComeBack) {
    constexpr std::string_view edges = "a\x80\x8F\x90\x9F\xA0\xBF\xC1\xC2\xE0\xE1\xED\xF0\xF4\xF5\xFF";
    Dice dice(1);
    for (int trial = 0; trial < 5000; ++trial) {
        std::string bytes(dice.between(1, 5), '\0');
        std::ranges::generate(bytes, [&] { return edges[dice.between(0, std::ssize(edges) - 1)]; });
        const std::string text = as_text(bytes);
        ASSERT_NO_THROW(std::ignore = Json(text).dump()) << text;
        ASSERT_EQ(text == bytes, Json::accept('"' + bytes + '"')) << text;
        ASSERT_EQ(path_from_text(text).string(), os::names_are_bytes ? bytes : text);
    }
}

}  // namespace
}  // namespace scatterscope::test
