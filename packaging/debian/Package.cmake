# One package with all that `cmake --install` gives.
set(CPACK_GENERATOR DEB)
set(CPACK_COMPONENTS_ALL programs cli engine modules debian)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_STRIP_FILES ON)

set(CPACK_PACKAGE_NAME scatterscope)
set(CPACK_PACKAGE_CONTACT "${maintainer}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "explorer and profiler of the wavelet scattering transform")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION [[
Scatterscope computes the wavelet scattering transform of images, signals and
volumes, with resizing before it and pooling after it, and gives the numbers of
Kymatio and PyTorch. A window shows its filters, maps and timings. A command
line writes arrays, images and tables of features.]])
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, qt6-wayland")
set(CPACK_DEBIAN_PACKAGE_PROVIDES "libscatterscope1, libscatterscope-dev")

# Depends is worked out from the binaries. NVIDIA's own toolkit adds nothing to it, but must be found.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
foreach(library ${CUDA_cudart_LIBRARY} ${CUDA_cufft_LIBRARY} ${CUDNN_LIBRARY})
  cmake_path(GET library PARENT_PATH folder)
  list(APPEND CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${folder})
endforeach()
include(CPack)
