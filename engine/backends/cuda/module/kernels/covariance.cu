#include "engine/backends/covariance/stages.h"
#include "engine/backends/covariance/sums.h"
#include "engine/backends/cuda/module/kernels/items.cuh"

namespace scatterscope::cuda {

const SumKernels<UsableCounts<float>, FieldSpreads<float>, TransformMeans<float>, SpectralProducts<float>,
                 SpatialProducts<float>>
    covariance_sums;

const ItemKernels<StandardiseFields<float>, AddEdgeJumps<float>, FilterFields<float>, TakeModuli<float>,
                  FilterModuli<float>, WriteEntries<float>, ProductGradients<float>, PowerGradients<float>,
                  SpectrumGradients<float>, FilteredGradients<float>, UnfilterModuli<float>,
                  TransformGradients<float>, UnfilterFields<float>, WritePixelGradients<float>>
    covariance_stages;

}  // namespace scatterscope::cuda
