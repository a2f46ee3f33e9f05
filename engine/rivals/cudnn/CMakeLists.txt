# The CUDA module's list adds this one, once it has found the toolkit and cuDNN.
add_module(cudnn convolution.cpp library.cpp network_plan.cpp)
target_include_directories(scatterscope_cudnn SYSTEM PRIVATE ${CUDNN_INCLUDE_DIR})
target_link_libraries(scatterscope_cudnn PRIVATE scatterscope_rivals CUDA::cudart ${CUDNN_LIBRARY})
add_dependencies(scatterscope_pipeline scatterscope_cudnn)
