#include "engine/backends/cuda/module/kernels/items.cuh"
#include "engine/backends/volume/volume_kernels.h"

namespace scatterscope::cuda {

const SumKernels<VolumeLevels<float>, PowerMeans<float>> volume_sums;

const ItemKernels<LoadVolumes<float>, FinishVolumeSpectra<float>, FilterVolumes<float>,
                  AddVolumeSquares<float>, LoadVolumeModuli<float>, ClearVolumeGradients<float>,
                  SlopeFactors<float>, WeighVolumeModuli<float>, WeighConvolutions<float>,
                  UnfilterVolumes<float>, JumpGradients<float>, WriteVoxelGradients<float>>
    volume_stages;

}  // namespace scatterscope::cuda
