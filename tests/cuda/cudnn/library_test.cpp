// These use the real cuDNN, as far as it goes without a GPU.

#include "engine/rivals/cudnn/library.h"

#include "tests/support/arrays.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;

TEST(Cudnn, AMissingSubLibraryIsNamed) {
    EXPECT_NO_THROW(cudnn::require_sub_libraries());
    EXPECT_THAT(refusal_of([] { cudnn::require_sub_libraries({"graph", "absent"}); }),
                HasSubstr("cuDNN's sub-library libcudnn_absent.so"));
    EXPECT_THAT(refusal_of([] { cudnn::check(CUDNN_STATUS_SUBLIBRARY_LOADING_FAILED, "pooling"); }),
                HasSubstr("a sub-library of cuDNN is missing"));
}

TEST(Cudnn, RunningOutOfMemoryIsRefusedInWords) {
    EXPECT_THAT(
        refusal_of([] { cudnn::check(CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED, "pooling"); }),
        HasSubstr("cuDNN ran out of GPU memory while pooling"));
}

}  // namespace
}  // namespace scatterscope::test
