#include "tests/support/files.h"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "engine/io/region_reader.h"
#include "tests/support/arrays.h"
#include "tests/support/fits_unit.h"

namespace scatterscope::test {

std::string read_file(const std::filesystem::path& path) {
    std::ostringstream content;
    content << std::ifstream(path, std::ios::binary).rdbuf();
    return content.str();
}

std::vector<RowCase> pytorch_cases(const std::string& step) {
    const auto numbers = [](const std::string& text) {
        std::vector<double> values;
        std::istringstream words(text);
        for (std::string word; words >> word;) {
            values.push_back(std::stod(word));
        }
        return values;
    };
    const auto steps = nlohmann::json::parse(read_file(SCATTERSCOPE_SOURCE "/tests/fixtures/pytorch.json"));
    std::vector<RowCase> cases;
    for (const auto& each : steps.at(step)) {
        cases.push_back({each.at("settings"), numbers(each.at("input")), numbers(each.at("expected"))});
    }
    EXPECT_FALSE(cases.empty());
    return cases;
}

std::string fits_with_bad_row() {
    std::string file;
    for (const std::string name : {"", "SCI", "DQ"}) {
        std::vector<std::pair<std::string, std::string>> cards{{"SIMPLE", "T"},  {"BITPIX", "8"},
                                                               {"NAXIS", "2"},   {"NAXIS1", "32"},
                                                               {"NAXIS2", "32"}, {"EXTEND", "T"}};
        if (!name.empty()) {
            cards.front() = {"XTENSION", "'IMAGE   '"};
            cards.back() = {"PCOUNT", "0"};
            cards.emplace_back("GCOUNT", "1");
        }
        cards.emplace_back("EXTNAME", "'" + name + "'");
        std::string pixels(1024, name == "SCI" ? 51 : 0);
        pixels.replace(0, 32, 32, name == "DQ" ? 1 : 127);
        pixels[500] = name == "SCI" ? 52 : 0;
        file += fits_unit(cards, pixels);
    }
    return file;
}

void expect_regions_of_the_whole(const std::filesystem::path& path, const InputOptions& options) {
    const Tensor whole = read_input(path, options);
    RegionReader reader(path, options);
    ASSERT_EQ(reader.shape(), whole.shape());
    Dice dice(7);
    const auto part_of = [&](Index length) {
        const Index first = dice.between(0, length - 1);
        return Interval{first, dice.between(1, length - first)};
    };
    for (int trial = 0; trial < 8; ++trial) {
        const Region region{part_of(whole.shape()[0]), part_of(whole.rows()), part_of(whole.columns())};
        EXPECT_TRUE(same_bits(reader.read(region), copy_of_region(whole, region))) << "trial " << trial;
    }
}

}  // namespace scatterscope::test
