function(add_benchmark name)
  add_executable(${name} ${name}.c)
  target_include_directories(${name} PRIVATE ../src)
  target_link_libraries(${name} PRIVATE sayso_static ${ARGN})
endfunction()

add_benchmark(cancelling)
add_benchmark(runtime)

find_library(DNNL dnnl)
if(DNNL)
  add_benchmark(products ${DNNL})
endif()
