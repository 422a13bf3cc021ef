# The build's include folder. It links each of our headers and their folders, and is no link itself,
# since it also holds CCCL, in cccl/ as CUDA 13 has it.
set(folder ${PROJECT_BINARY_DIR}/include)
if(IS_SYMLINK ${folder})
  file(REMOVE ${folder}) # Or the links would replace the files that it leads to.
endif()
file(MAKE_DIRECTORY ${folder})

file(GLOB paths ${folder}/*)
foreach(path ${paths})
  if(NOT EXISTS ${path})
    file(REMOVE ${path})
  endif()
endforeach()

file(GLOB names CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include include/*)
foreach(name ${names})
  if(NOT EXISTS ${folder}/${name})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/${name} ${folder}/${name} SYMBOLIC)
  endif()
endforeach()
