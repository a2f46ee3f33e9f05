#pragma once

// Marks a function that both the host and a GPU's kernels call.
#ifdef __CUDACC__
#define SCATTERSCOPE_ANYWHERE __host__ __device__
#else
#define SCATTERSCOPE_ANYWHERE
#endif
