#include "engine/io/decoders/tiff_channels.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "engine/core/text.h"
#include "engine/io/decoders/raster.h"

namespace scatterscope {
namespace {

/// A run of planes, with the channels among its axes.
struct Series {
    Index planes = 1;
    Index channels = 1;
    Index channel_stride = 1;

    /// From the fastest axis to the slowest.
    void add_axis(char letter, Index length) {
        constexpr Index most_planes = Index{1} << 30;
        length = std::clamp<Index>(length, 1, most_planes);
        if (letter == 'C') {
            channels = length;
            channel_stride = planes;
        }
        planes = std::min(planes * length, most_planes);
    }
};

/// The planes that a description gives to this file's pages.
struct Description {
    std::string_view dialect;
    std::vector<Series> series;
    std::map<Index, std::pair<Index, Index>> planes;  ///< By page: a series, and a plane of it.
};

Index number_or(std::optional<std::string_view> text, Index fallback) {
    return std::clamp<Index>(parse_number<int>(text.value_or("")).value_or(fallback), 0, INT32_MAX);
}

/// `element` is the text between two opening angle brackets.
bool is_named(std::string_view element, std::string_view name) {
    return !element.starts_with('/') &&
           split(element.substr(0, element.find_first_of(" \t\r\n>/")), ':').back() == name;
}

std::optional<std::string_view> attribute(std::string_view element, std::string_view name) {
    for (const char blank : {' ', '\t', '\n'}) {
        for (const char quote : {'"', '\''}) {
            if (const auto value = text_after(element, fmt::format("{}{}={}", blank, name, quote), "\"'")) {
                return value;
            }
        }
    }
    return std::nullopt;
}

/// Of a Pixels element. It also sets the distance between planes along each axis.
Series ome_series(std::string_view element, Index samples, std::map<char, Index>& strides) {
    Series series;
    for (const char axis : attribute(element, "DimensionOrder").value_or("XYCZT")) {
        const Index length = number_or(attribute(element, fmt::format("Size{}", axis)), 1);
        strides[axis] = series.planes;
        series.add_axis(axis, axis == 'X' || axis == 'Y' ? 1 : length / (axis == 'C' ? samples : 1));
    }
    return series;
}

/// Each Pixels element is a series, and its TiffData elements say which pages hold which of its planes.
Description ome_description(std::string_view text, Index pages, Index samples) {
    Description found{"OME"};
    const std::vector<std::string_view> elements = split(text, '<');
    std::optional<std::string_view> own_id;
    std::map<char, Index> strides;
    for (std::size_t at = 0; at + 1 < elements.size(); ++at) {
        const std::string_view element = elements[at];
        if (is_named(element, "OME")) {
            own_id = attribute(element, "UUID");
        } else if (is_named(element, "Pixels")) {
            found.series.push_back(ome_series(element, samples, strides));
        } else if (is_named(element, "TiffData") && !found.series.empty()) {
            const std::string_view next = elements[at + 1];
            if (own_id && is_named(next, "UUID") && trim(text_after(next, ">", "").value_or("")) != own_id) {
                continue;  // They are in another file.
            }
            Index plane = 0;
            for (const char axis : {'C', 'Z', 'T'}) {
                plane += strides[axis] * number_or(attribute(element, fmt::format("First{}", axis)), 0);
            }
            const auto first = attribute(element, "IFD");
            const Index count = number_or(attribute(element, "PlaneCount"),
                                          number_or(attribute(element, "NumPlanes"), first ? 1 : pages));
            for (Index done = 0; done < std::min(count, pages + 1); ++done) {
                found.planes[number_or(first, 0) + done] = {std::ssize(found.series) - 1, plane + done};
            }
        }
    }
    return found;
}

Description describe(std::string_view text, Index pages, Index samples) {
    Series series;
    if (text.starts_with("ImageJ=")) {
        series.add_axis('C', number_or(text_after(text, "\nchannels=", "\r\n"), 1));
        series.add_axis('Z', number_or(text_after(text, "\nimages=", "\r\n"), pages) / series.channels);
        return {"ImageJ", {series}};
    }
    if (const auto axes = text_after(text, R"("axes": ")", "Y\""); axes && text.starts_with('{')) {
        const std::vector lengths = split(text_after(text, R"("shape": [)", "]").value_or(""), ',');
        for (std::size_t axis = std::min(axes->size(), lengths.size()); axis-- > 0;) {
            series.add_axis((*axes)[axis], number_or(lengths[axis], 1));
        }
        // The last of those axes may be a page's own samples.
        return {"tifffile", {series.planes == pages ? series : Series()}};
    }
    return ome_description(text, pages, samples);
}

}  // namespace

TiffChannels::TiffChannels(const TiffFile& file, Index pages) {
    const Index samples = std::max<Index>(file.field(TIFFTAG_SAMPLESPERPIXEL), 1);
    auto [dialect, series, planes] = describe(file.text(TIFFTAG_IMAGEDESCRIPTION), pages, samples);
    Index described = 0;
    for (const Series& own : series) {
        described += own.planes;
    }
    if (described > pages) {
        warning = fmt::format("describes a stack of {} pages, but holds only {}", described, pages);
    }
    if (pages == 1 || std::ranges::all_of(series, [](const Series& own) { return own.channels == 1; })) {
        for (Index page = 0; page < pages; ++page) {
            places.push_back({page, 0});
        }
        return;
    }
    for (Index page = 0;
         page < pages && series.size() == 1 && described == pages && std::ssize(planes) == page; ++page) {
        planes.try_emplace(page, 0, page);  // With nothing said, they come in order.
    }
    // Number the images and the channels that this file holds, which may be some of a larger set.
    std::map<std::pair<Index, Index>, std::map<Index, Index>> images;
    for (const auto& [page, place] : planes) {
        const Series& own = series[place.first];
        const Index channel = place.second / own.channel_stride % own.channels;
        images[{place.first, place.second - channel * own.channel_stride}][channel] = page;
    }
    count = images.empty() ? 0 : std::ssize(images.begin()->second);
    const auto has_all = [this](const auto& image) { return std::ssize(image.second) == count; };
    if (std::ssize(planes) != pages || planes.rbegin()->first != pages - 1 ||
        count * std::ssize(images) != pages || !std::ranges::all_of(images, has_all)) {
        refuse_unsupported("TIFF",
                           fmt::format("{} channels that its {} pages do not fill evenly", dialect, pages));
    }
    places.resize(pages);
    for (Index image = 0; const auto& entry : images) {
        for (Index channel = 0; const auto& held : entry.second) {
            places[held.second] = {image, channel++};
        }
        ++image;
    }
}

}  // namespace scatterscope
