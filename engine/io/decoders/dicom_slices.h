#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/io/decoders/dicom_values.h"
#include "engine/io/decoders/voxel_edges.h"

namespace scatterscope {

/// Where one frame of a DICOM file lies in the patient.
struct DicomSlice {
    /// One for each frame. `name` is the file's, or empty if it is the only one.
    static std::vector<DicomSlice> all_in(DcmDataset& data, Index frames, const std::string& name);

    std::string name;  ///< For messages.
    std::string series;
    std::optional<Vector3> position;  ///< Of its first pixel. The next two are known if this is.
    Vector3 along_rows;
    Vector3 along_columns;
    VoxelSize pixels;  ///< With no depth.
};

/// Slices that make one volume.
struct DicomStack {
    /// Refuses by its cause whatever is not one series of parallel and evenly spaced slices.
    explicit DicomStack(const std::vector<DicomSlice>& slices);

    Shape pages;  ///< Each slice's place along their normal.
    VoxelSize voxels;
    double skew = 0;  ///< In degrees.
};

}  // namespace scatterscope
