#include "tests/support/fuzz_seeds.h"

#include <map>

#include "tests/support/files.h"
#include "tests/support/fits_unit.h"
#include "tests/support/volume_files.h"

namespace scatterscope::test {
namespace {

using namespace std::string_literals;

/// Of 4 columns. `table` is the palette or the bit fields.
std::string bmp_seed(Index rows, int bits, int compression, const std::string& table,
                     const std::string& pixels) {
    return "BM" + little(0, 8) + little(54 + std::ssize(table), 4) + little(40, 4) + little(4, 4) +
           little(rows, 4) + little(1, 2) + little(bits, 2) + little(compression, 4) + std::string(20, '\0') +
           table + pixels;
}

/// Four pages of two pixels, and then the `texts` by their tags, of over 4 bytes each.
std::string tiff_seed(Index directories, const std::map<Index, std::string>& texts) {
    constexpr Index ascii = 2;
    constexpr Index word = 4;
    const auto entry = [](Index type, Index count, Index value) {
        return little(type, 2) + little(count, 4) + little(value, 4);
    };
    std::string file = "II" + little(42, 6) + "abcdefgh";
    std::map<Index, std::string> entries;
    for (const auto& [tag, value] : std::map<Index, Index>{
             {256, 2}, {257, 1}, {258, 8}, {259, 1}, {262, 1}, {277, 1}, {278, 1}, {279, 2}}) {
        entries[tag] = entry(word, 1, value);
    }
    for (const auto& [tag, text] : texts) {
        entries[tag] = entry(ascii, std::ssize(text) + 1, std::ssize(file));
        file += text;
        file.resize(round_up(std::ssize(file) + 1, 2));
    }
    for (Index page = 0, link = 4; page < directories; ++page) {
        file.replace(link, 4, little(std::ssize(file), 4));
        entries[273] = entry(word, 1, 8 + 2 * page);
        file += little(std::ssize(entries), 2);
        for (const auto& [tag, rest] : entries) {
            file += little(tag, 2) + rest;
        }
        link = std::ssize(file);
        file += little(0, 4);
    }
    return file;
}

/// Of 64 by 64 bytes.
std::string compressed_dicom_seed(const std::string& syntax, std::string frame) {
    using namespace dicom_files;
    frame.resize(round_up(std::ssize(frame), 2));
    return dicom({{0x00280002, number(1)},
                  {0x00280006, number(0)},
                  {0x00280010, number(64)},
                  {0x00280011, number(64)},
                  {0x00280103, number(0)},
                  {pixel_data, {"OB", item("") + item(frame)}}},
                 8, ("1.2.840.10008.1.2." + syntax).c_str());
}

/// Of 64 by 64 pixels. Each Huffman table has the one code 0, so every block is two such bits.
std::string grey_jpeg() {
    const auto segment = [](Index marker, const std::string& content) {
        return big(marker, 2) + big(std::ssize(content) + 2, 2) + content;
    };
    const std::string one_code = '\1' + std::string(16, '\0');
    return "\xFF\xD8" + segment(0xFFDB, '\0' + std::string(64, '\1')) +
           segment(0xFFC0, big(8, 1) + big(64, 2) + big(64, 2) + big(0x01011100, 4)) +
           segment(0xFFC4, '\0' + one_code) + segment(0xFFC4, '\x10' + one_code) +
           segment(0xFFDA, big(0x010100003F00, 6)) + std::string(16, '\0') + "\xFF\xD9";
}

std::string mrc_seed() {
    std::string header;
    for (const Index word : {2, 3, 4, 1, 0, 0, 0, 2, 3, 4}) {  // The lengths, mode, start and samples.
        header += little(word, 4);
    }
    for (const float size : {2.0F, 3.0F, 4.0F, 90.0F, 90.0F, 90.0F}) {  // The cell.
        header += little(float_bits(size), 4);
    }
    for (const Index word : {1, 2, 3, 0, 0, 0, 1}) {  // The axes, statistics and space group.
        header += little(word, 4);
    }
    header.resize(1024);
    return header.replace(208, 6, "MAP DD") + counting_words(24);
}

}  // namespace

std::vector<std::string> picture_seeds() {
    const std::string palette = little(0, 4) + little(0x336699, 4);
    return {"P1 2 2 1 0 01",
            "P3 # note\n1 1 300 1 20 300",
            "P4 9 1\nab",
            "P5 2 1 65535\nabcd",
            bmp_seed(1, 4, 0, palette, little(0x0110, 4)),
            bmp_seed(2, 8, 1, palette, "\4\1\0\0\0\3\0\1\0\0\0\1"s),
            bmp_seed(-1, 16, 3, little(0xF800, 4) + little(0x7E0, 4) + little(0x1F, 4), "abcdefgh"),
            "GIF89a\1\0\1\0\x80\0\0\xFF\xFF\xFF\0\0\0!\xF9\4\1\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2\x44\1\0;"s};
}

std::vector<std::string> tiff_seeds() {
    constexpr Index description = 270;
    constexpr Index gdal_metadata = 42112;
    constexpr Index gdal_no_data = 42113;
    return {
        tiff_seed(
            1, {{description, "ImageJ=1.54\nimages=4\nchannels=2\nunit=um\nspacing=2\ncf=0\nc0=1\nc1=2\n"}}),
        tiff_seed(4,
                  {{description, R"(<OME><Pixels DimensionOrder="XYZCT" SizeC="2" SizeZ="2" PhysicalSizeZ="3">
            <TiffData IFD="0" FirstC="0" PlaneCount="4"/></Pixels></OME>)"}}),
        tiff_seed(4, {{description, R"({"shape": [2, 2, 1, 2], "axes": "ZCYX"})"},
                      {gdal_metadata, R"(<Item sample="0" role="scale">0.5</Item>)"},
                      {gdal_no_data, "-9999"}})};
}

std::vector<std::string> dicom_seeds() {
    using namespace dicom_files;
    const Elements dose{{0x00200032, {"DS", R"(0\0\0)"}}, {0x00200037, {"DS", R"(1\0\0\0\1\0)"}},
                        {frame_count, {"IS", "3"}},       {0x00280030, {"DS", R"(2\2)"}},
                        {0x00280120, number(9)},          {slope, {"DS", "0.5"}},
                        {0x3004000C, {"DS", R"(0\2\4)"}}, {pixel_data, {"OW", counting_words(6)}}};
    Elements palette{{colour_model, {"CS", "PALETTE COLOR"}}};
    for (const std::uint32_t channel : {0, 1, 2}) {
        palette[0x00281101 + channel] = {"US", little(2, 2) + little(4, 2) + little(16, 2)};
        palette[0x00281201 + channel] = {"OW", counting_words(2)};
    }
    std::string runs = little(1, 4) + little(64, 4) + std::string(56, '\0');
    for (int row = 0; row < 64; ++row) {
        runs += "\xC1\x33";
    }
    return {dicom(dose), data_set(two_pixels(palette)), compressed_dicom_seed("5", runs),
            compressed_dicom_seed("4.50", grey_jpeg()),
            compressed_dicom_seed("4.90", read_file(SCATTERSCOPE_SOURCE "/tests/fixtures/stripe.j2k"))};
}

std::vector<std::string> volume_seeds() {
    return {NiftiFile{.slope = 2, .sform = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}}.bytes(), mrc_seed(),
            fits_unit({{"SIMPLE", "T"},
                       {"BITPIX", "16"},
                       {"NAXIS", "3"},
                       {"NAXIS1", "2"},
                       {"NAXIS2", "3"},
                       {"NAXIS3", "4"},
                       {"CDELT3", "2"},
                       {"CUNIT3", "'mm'"}},
                      counting_words(24, true))};
}

/// WAV, RF64 and AIFF, each with 16 samples of 16 bits at 8 kHz.
std::vector<std::string> sound_seeds() {
    const std::string samples = counting_words(16);
    const std::string format = "fmt " + little(16, 4) + little(1, 2) + little(1, 2) + little(8000, 4) +
                               little(16000, 4) + little(2, 2) + little(16, 2);
    const std::string lengths =
        "ds64" + little(28, 4) + little(104, 8) + little(32, 8) + little(16, 8) + little(0, 4);
    const std::string common =
        "COMM" + big(18, 4) + big(1, 2) + big(16, 4) + big(16, 2) + big(0x400BFA00, 4) + big(0, 6);
    return {"RIFF" + little(68, 4) + "WAVE" + format + "data" + little(32, 4) + samples,
            "RF64" + little(-1, 4) + "WAVE" + lengths + format + "data" + little(-1, 4) + samples,
            "FORM" + big(78, 4) + "AIFF" + common + "SSND" + big(40, 4) + big(0, 8) + samples};
}

}  // namespace scatterscope::test
