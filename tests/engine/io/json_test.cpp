#include "engine/io/json.h"

#include "tests/support/arrays.h"
#include "tests/support/files.h"

namespace scatterscope::test {
namespace {

template <class T>
T value_in(const std::string& text) {
    return field<T>(Json{{"key", Json::parse(text)}}, "key");
}

template <class T>
void expect_wrong_type(const std::string& text) {
    EXPECT_THAT(refusal_of([&] { value_in<T>(text); }), testing::HasSubstr("'key' has the wrong type"))
        << text;
}

TEST(JsonFields, ANumberIsNeverCutToFitAnInteger) {
    for (const std::string number : {"1.5", "1e114", "-1e114", "9223372036854775808"}) {
        expect_wrong_type<Index>(number);
        expect_wrong_type<std::array<Index, 2>>("[1, " + number + "]");
        expect_wrong_type<std::map<std::string, Index>>(R"({"a": )" + number + "}");
    }
    expect_wrong_type<std::uint32_t>("-1");
    expect_wrong_type<std::uint32_t>("4294967296");
    EXPECT_EQ(value_in<std::uint64_t>("18446744073709551615"), UINT64_MAX);
    EXPECT_EQ(value_in<Shape>("[-1, 2]"), (Shape{-1, 2}));
    EXPECT_EQ(value_in<double>("2"), 2);
}

}  // namespace
}  // namespace scatterscope::test
