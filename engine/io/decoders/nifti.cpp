// The library reads the header. Its reader of voxels would turn NaN into 0, and goes by a file's name.

#include <nifti1_io.h>

#include <bit>
#include <map>

#include "engine/io/decoders/plain_samples.h"
#include "engine/io/decoders/unpack.h"
#include "engine/io/decoders/voxel_edges.h"

namespace scatterscope {
namespace {

constexpr int header_bytes = sizeof(nifti_1_header);

/// In this machine's byte order.
nifti_1_header read_header(UnpackedFile& file, bool& big_endian) {
    std::array<char, header_bytes> bytes{};
    const Index count = file(bytes);
    auto header = std::bit_cast<nifti_1_header>(bytes);
    big_endian = bytes[0] == 0;
    if (big_endian) {
        swap_nifti_header(&header, 1);
    }
    if (header.sizeof_hdr != header_bytes) {
        refuse_unsupported("NIfTI", "the header of NIfTI-2");
    }
    if (count < header_bytes) {
        refuse_damaged("NIfTI", "it ends within its header");
    }
    if (NIFTI_VERSION(header) != 1 || !NIFTI_ONEFILE(header)) {
        refuse_unsupported("NIfTI or Analyze", "its voxels in a separate .img file");
    }
    [[maybe_unused]] static const bool is_quiet = (nifti_set_debug_level(0), true);
    const bool has_offset = header.vox_offset >= 0 && header.vox_offset < 1e9;
    // With any other number of axes, the library would swap the header's bytes again.
    const bool has_rank = header.dim[0] >= 1 && header.dim[0] <= 7;
    if (nifti_hdr_looks_good(&header) == 0 || !has_rank || !has_offset) {
        refuse_damaged("NIfTI", "its header's lengths, type or offset cannot be right");
    }
    return header;
}

SampleType sample_type(int datatype, bool big_endian) {
    const std::map<int, char> kinds{{DT_UINT8, 'u'},   {DT_UINT16, 'u'}, {DT_UINT32, 'u'}, {DT_UINT64, 'u'},
                                    {DT_INT8, 'i'},    {DT_INT16, 'i'},  {DT_INT32, 'i'},  {DT_INT64, 'i'},
                                    {DT_FLOAT32, 'f'}, {DT_FLOAT64, 'f'}};
    if (!kinds.contains(datatype)) {
        refuse_unsupported("NIfTI", fmt::format("samples of type {}", nifti_datatype_string(datatype)));
    }
    int bytes = 0;
    nifti_datatype_sizes(datatype, &bytes, nullptr);
    return {kinds.at(datatype), bytes, big_endian};
}

/// The library takes a side of 0 for 1, so this reads the header itself.
void measure_voxels(const nifti_1_header& header, Image& image) {
    const int code = XYZT_TO_SPACE(header.xyzt_units);
    // Most writers leave the unit out, and mean millimetres.
    const char* const unit =
        code == NIFTI_UNITS_UNKNOWN || code > NIFTI_UNITS_MICRON ? "mm" : nifti_units_string(code);
    std::array<Vector3, 3> edges{};
    bool disagrees = false;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::size_t own = 2 - axis;
        if (header.sform_code > 0) {
            edges[axis] = {header.srow_x[own], header.srow_y[own], header.srow_z[own]};
        }
        const double stated = std::abs(header.pixdim[own + 1]);
        const double placed = edges[axis].length();
        const bool keeps_stated =
            !std::isnormal(placed) || VoxelSize::same_side(placed, std::isnormal(stated) ? stated : 0);
        disagrees = disagrees || (!keeps_stated && std::isnormal(stated));
        image.voxels.set(axis, keeps_stated ? stated : placed, unit);
    }
    if (disagrees) {
        image.add_warning(
            "has one voxel size in its pixdim and another in its sform, and the sform's was taken");
    }
    image.slices.skew_degrees = skew_degrees(edges);
}

}  // namespace

Image decode(const std::filesystem::path& path, const InputOptions& options) {
    UnpackedFile file(path);
    bool big_endian = false;
    const nifti_1_header header = read_header(file, big_endian);
    const SampleType type = sample_type(header.datatype, big_endian);
    const std::unique_ptr<nifti_image, decltype(&nifti_image_free)> array(
        nifti_convert_nhdr2nim(header, nullptr), nifti_image_free);
    if (!array) {
        refuse_damaged("NIfTI", "its header cannot be read");
    }
    const auto length = [&](int axis) { return axis <= array->ndim ? Index{array->dim[axis]} : 1; };
    if (length(6) * length(7) > 1) {
        refuse_unsupported("NIfTI", "more than five axes");
    }
    constexpr Index least_offset = 352;
    const PlainPages pages{.format = "NIfTI",
                           .size = {length(3) * length(4), length(5), length(2), length(1)},
                           .type = type,
                           .rescale = array->scl_slope != 0
                                          ? std::optional(Rescale{array->scl_slope, array->scl_inter})
                                          : std::nullopt,
                           .gap_bytes = std::max<Index>(array->iname_offset, least_offset) - header_bytes};
    Image image = pages.decode(std::ref(file), options);
    image.slices = {Slices::Kind::Volume, length(3)};
    measure_voxels(header, image);
    return image;
}

}  // namespace scatterscope
