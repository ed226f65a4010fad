# The vector loops of cpu:native, for each instruction set of the target's family. The flags are
# those in src/packet/traits.c.
set(loops src/backend/native/loops)
set(baseline_flags -fno-tree-vectorize -fno-math-errno -Wno-psabi)
if(WEFT_SANITIZE)
    # Checking every operator of the math functions would take minutes to build.
    list(APPEND baseline_flags -fno-sanitize=undefined -g1)
endif()
if(WEFT_FUZZ OR WEFT_SANITIZE_THREADS)
    list(APPEND baseline_flags -fno-sanitize=all)
endif()
set(avx2_flags ${baseline_flags} -mavx2 -mfma -mf16c -mbmi2)
set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512)

set(instruction_sets baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|amd64|AMD64")
    list(APPEND instruction_sets avx2 avx512)
endif()
foreach(set ${instruction_sets})
    target_sources(weft_objects PRIVATE ${loops}/${set}.c)
    set_source_files_properties(${loops}/${set}.c PROPERTIES COMPILE_OPTIONS "${${set}_flags}")
endforeach()
