# A program for each library of the package, which calls it.
cmake_minimum_required(VERSION 3.20)
project(libraries C)
find_package(spvcache REQUIRED COMPONENTS optimizer optimizer-static)

function(add_caller library name)
  file(WRITE "${CMAKE_BINARY_DIR}/${library}.c"
    "#include <${name}.h>\nint main(void) { return !*${name}_version(); }\n")
  add_executable(${library} "${CMAKE_BINARY_DIR}/${library}.c")
  target_link_libraries(${library} spvcache::${library})
endfunction()

add_caller(optimizer spvcache_opt)
add_caller(optimizer-static spvcache_opt)
if(NOT WIN32)
  add_caller(client spvcache)
endif()
