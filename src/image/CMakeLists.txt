add_library(smelt_image STATIC image.cpp module_file.cpp)
target_include_directories(smelt_image PUBLIC ${PROJECT_SOURCE_DIR}/src)
set_target_properties(smelt_image PROPERTIES CXX_VISIBILITY_PRESET hidden)
