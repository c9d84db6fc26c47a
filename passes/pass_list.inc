/*
 * The passes, roughly in the order in which they first run: PASS(id, name, scope, function,
 * summary). The scope says whether the function is called once for the module or for each function.
 * Passes that name the same function can share a step.
 */
// clang-format off
PASS(PASS_STRIP_DEBUG, "strip-debug", module, strip_debug,
     "remove names, source text and lines (not run by default)")
PASS(PASS_FOLD_SPEC_CONSTANTS, "fold-spec-const-op-composite", module, intern_globals,
     "work out specialization constants whose parts are known")
PASS(PASS_UNIFY_CONSTANTS, "unify-const", module, intern_globals,
     "give equal constants one id")
PASS(PASS_CFG_CLEANUP, "cfg-cleanup", function, cfg_cleanup,
     "remove unreachable blocks")
PASS(PASS_INLINE, "inline-entry-points-exhaustive", module, inline_calls,
     "copy called functions into their callers, within a budget")
PASS(PASS_SPLIT_COPY_MEMORY, "split-copy-memory", function, split_copy_memory,
     "turn an OpCopyMemory of a local into a load and a store")
PASS(PASS_PRIVATE_TO_LOCAL, "private-to-local", module, private_to_local,
     "make a global that only entry points use a local of each")
PASS(PASS_SCALAR_REPLACEMENT, "scalar-replacement", function, scalar_replacement,
     "split struct and array variables, of up to =N members if given")
PASS(PASS_SSA_REWRITE, "ssa-rewrite", function, ssa_rewrite,
     "turn local variables into values")
PASS(PASS_SIMPLIFY, "simplify-instructions", module, simplify,
     "fold constants, identities, copies, phis and vector building")
PASS(PASS_PROPAGATE_VALUES, "propagate-values", module, simplify,
     "the same without identities, which drivers apply their own way")
PASS(PASS_DEAD_BRANCHES, "eliminate-dead-branches", module, simplify,
     "remove branches that are never taken")
PASS(PASS_INSERT_EXTRACT, "eliminate-insert-extract", module, simplify,
     "take a member from where it was put")
PASS(PASS_COMBINE_CHAINS, "combine-access-chains", module, simplify,
     "make one access chain of several")
PASS(PASS_LOCAL_REDUNDANCY, "local-redundancy-elimination", module, simplify,
     "compute each value once in a block")
PASS(PASS_REDUNDANCY, "redundancy-elimination", module, simplify,
     "reuse values from dominating blocks")
PASS(PASS_FORWARD_STORES, "eliminate-local-single-block", module, simplify,
     "forward stores to loads, and remove dead stores")
PASS(PASS_CCP, "ccp", module, propagate_constants,
     "propagate constants, also round loops and past dead branches")
PASS(PASS_UNROLL, "loop-unroll", function, unroll_loops,
     "unroll loops marked Unroll, and any of at most one trip")
PASS(PASS_COPY_ARRAYS, "copy-propagate-arrays", function, copy_propagate_arrays,
     "read the original in place of a local copy")
PASS(PASS_REDUCE_LOAD_SIZE, "reduce-load-size", function, reduce_load_size,
     "load only the members in use, if fewer than =SHARE (0.9) are")
PASS(PASS_VECTOR_DCE, "vector-dce", function, eliminate_dead_members,
     "cut off what feeds only unused vector lanes")
PASS(PASS_DEAD_INSERTS, "eliminate-dead-inserts", function, eliminate_dead_members,
     "remove inserts whose member is never used")
PASS(PASS_COMBINE_LANES, "combine-lanes", function, combine_lanes,
     "compute a vector at once if its lanes are computed alike")
PASS(PASS_DISSOLVE_CONSTRUCTS, "dissolve-constructs", function, dissolve_constructs,
     "remove one-trip loops, one-way switches and the if around a break")
PASS(PASS_DEAD_CODE, "eliminate-dead-code-aggressive", module, eliminate_dead_code,
     "remove all that no effect depends on, empty constructs included")
PASS(PASS_MERGE_BLOCKS, "merge-blocks", function, merge_blocks,
     "join blocks that always follow each other")
PASS(PASS_IF_CONVERSION, "if-conversion", function, if_conversion,
     "turn a small if into OpSelect")
PASS(PASS_DEMOTE_PHIS, "demote-phis", function, demote_phis,
     "use variables where a phi would cost a driver registers")
PASS(PASS_DEAD_FUNCTIONS, "eliminate-dead-functions", module, eliminate_dead_functions,
     "remove functions that no entry point calls")
PASS(PASS_DEAD_CONSTANTS, "eliminate-dead-const", module, eliminate_dead_constants,
     "remove unused constants")
PASS(PASS_BY_VALUE, "temporaries-by-value", module, pass_temporaries_by_value,
     "give a function the value of a temporary, and not its address")
PASS(PASS_HOIST, "hoist-common-code", function, hoist_common_code,
     "compute before an if what both of its arms compute")
PASS(PASS_SHORTEN, "shorten-instructions", module, shorten_instructions,
     "take vectors and matrices apart and together in fewer words")
PASS(PASS_OUTLINE, "outline-expressions", module, outline_expressions,
     "make a function of an expression that is repeated")
PASS(PASS_SHORTEN_CONSTANTS, "shorten-constants", module, shorten_constants,
     "share integers whose sign does not matter, and make zeros null")
PASS(PASS_TRIM_NAMES, "trim-names", module, trim_names,
     "remove the names that reflection does not report")
PASS(PASS_STRENGTH_REDUCTION, "strength-reduction", function, strength_reduction,
     "shift or mask in place of integer arithmetic with a power of two")
PASS(PASS_REMOVE_DUPLICATES, "remove-duplicates", module, remove_duplicates,
     "declare each capability, import, decoration, type and constant once")
PASS(PASS_TRIM_CAPABILITIES, "trim-capabilities", module, trim_capabilities,
     "remove capabilities and extensions that nothing needs")
PASS(PASS_CANONICAL_IDS, "canonicalize-ids", module, leave_to_writer,
     "number ids by content, so that modules compress well together")
PASS(PASS_MERGE_RETURN, "merge-return", function, merge_return,
     "give each function one return, at its end")
PASS(PASS_CONVERT_CHAINS, "convert-local-access-chains", function, convert_local_chains,
     "load and store locals whole, if their indices are constants")
PASS(PASS_WRAP_KILL, "wrap-opkill", module, wrap_kills,
     "move a kill that stands in the way of inlining to its own function")
PASS(PASS_LEGALIZE_HLSL, "legalize-hlsl", module, legalize_hlsl,
     "make an HLSL front end's output valid for Vulkan, or fail")
PASS(PASS_INLINE_OPAQUE, "inline-entry-points-opaque", module, inline_calls,
     "inline only the functions that take or give images or samplers")
PASS(PASS_FIX_STORAGE_CLASS, "fix-storage-class", function, fix_storage_classes,
     "give each pointer the storage class and type of its base")
PASS(PASS_INTERPOLATE_FIXUP, "interpolate-fixup", function, interpolate_fixup,
     "interpolate an input in place of a value that was loaded from it")
PASS(PASS_FLATTEN_DESCRIPTOR_ARRAYS, "legalize-multidim-array", module, flatten_descriptor_arrays,
     "make one array of an array of arrays of resources")
PASS(PASS_UNUSED_INTERFACE, "remove-unused-interface-variables", module, remove_unused_interface_variables,
     "unlist what an entry point does not use (not run by default)")
PASS(PASS_DEAD_VARIABLES, "eliminate-dead-variables", module, eliminate_dead_variables,
     "remove unused globals, bindings too (not run by default)")
PASS(PASS_DEAD_MEMBERS, "eliminate-dead-members", module, eliminate_dead_struct_members,
     "remove unused members of structs (not run by default)")
PASS(PASS_DEAD_INPUT_COMPONENTS, "eliminate-dead-input-components", module, eliminate_dead_input_components,
     "shorten a vertex shader's input arrays (not run by default)")
PASS(PASS_SAMPLED_IMAGE, "convert-to-sampled-image", module, convert_to_sampled_image,
     "join the image and sampler at =SET:BINDING (not run by default)")
PASS(PASS_COMPACT_IDS, "compact-ids", module, leave_to_writer,
     "number ids from 1, as the module is written")
// clang-format on
