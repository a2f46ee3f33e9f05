#include "engine/io/decoders/tiff_channels.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>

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

Index number_or(const pugi::xml_node& element, const std::string& attribute, Index fallback) {
    return std::max<Index>(element.attribute(attribute.c_str()).as_int(static_cast<int>(fallback)), 0);
}

/// Whatever their namespace's prefix.
pugi::xpath_node_set descendants(const pugi::xml_node& parent, std::string_view name) {
    return parent.select_nodes(fmt::format(".//*[local-name()='{}']", name).c_str());
}

/// Of a Pixels element. It also sets the distance between planes along each axis.
Series ome_series(const pugi::xml_node& pixels, Index samples, std::map<char, Index>& strides) {
    Series series;
    for (const char axis : std::string_view(pixels.attribute("DimensionOrder").as_string("XYCZT"))) {
        const Index length = number_or(pixels, fmt::format("Size{}", axis), 1);
        strides[axis] = series.planes;
        series.add_axis(axis, axis == 'X' || axis == 'Y' ? 1 : length / (axis == 'C' ? samples : 1));
    }
    return series;
}

/// Each Pixels element is a series, and its TiffData elements say which pages hold which of its planes.
Description ome_description(std::string_view text, Index pages, Index samples) {
    Description found{"OME"};
    pugi::xml_document document;
    document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    const std::string_view own_id = document.document_element().attribute("UUID").value();
    for (const pugi::xpath_node& pixels : descendants(document, "Pixels")) {
        std::map<char, Index> strides;
        found.series.push_back(ome_series(pixels.node(), samples, strides));
        for (const pugi::xpath_node& each : descendants(pixels.node(), "TiffData")) {
            const pugi::xml_node data = each.node();
            const std::string_view id = trim(descendants(data, "UUID").first().node().child_value());
            if (!own_id.empty() && !id.empty() && id != own_id) {
                continue;  // They are in another file.
            }
            Index plane = 0;
            for (const char axis : {'C', 'Z', 'T'}) {
                plane += strides[axis] * number_or(data, fmt::format("First{}", axis), 0);
            }
            const Index count = number_or(
                data, "PlaneCount", number_or(data, "NumPlanes", data.attribute("IFD").empty() ? pages : 1));
            for (Index done = 0; done < std::min(count, pages + 1); ++done) {
                found.planes[number_or(data, "IFD", 0) + done] = {std::ssize(found.series) - 1, plane + done};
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
    if (const TifffileArray array(text); !array.axes.empty()) {
        for (std::size_t axis = std::min({array.axes.find('Y'), array.axes.size(), array.shape.size()});
             axis-- > 0;) {
            series.add_axis(array.axes[axis], array.shape[axis]);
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
