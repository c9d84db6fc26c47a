/* Shapes of module that ask for much, and the means of writing them word by word. */
#ifndef SPVCACHE_TESTS_HOSTILE_HOSTILE_H
#define SPVCACHE_TESTS_HOSTILE_HOSTILE_H

#include "ir/edit.h"
#include "tests/support/support.h"

typedef struct Shape {
    const char *name;
    void (*build)(uint32_t size); /* goes on from main's first block, and leaves a block open */
    uint32_t size;
    bool validate;       /* the module is valid, and spirv-val is quick on the result */
    const char *refusal; /* part of the reason; NULL if it is to be optimized */
} Shape;

#define SHAPE(build, ...)                                                                          \
    {                                                                                              \
#build, build, __VA_ARGS__                                                                 \
    }

/* Each ends with a shape that has no name. */
extern const Shape call_shapes[];
extern const Shape loop_shapes[];
extern const Shape branch_shapes[];
extern const Shape data_shapes[];
extern const Shape validator_shapes[]; /* not given to the optimizer */

extern const Shape refused_for_a_driver; /* and for a driver alone */

/* Every module has these. SHARED is a Workgroup UINT, and UNKNOWN a specialization constant. */
enum { MAIN = 1, VOID, PROCEDURE, BOOL, UINT, ZERO, ONE, UNKNOWN, SHARED, LOCAL_UINT, FIRST_FREE };

typedef enum Part { CAPABILITIES, ENTRIES, MODES, NOTES, GLOBALS, CALLEES, BODY, PART_COUNT } Part;

/* words.c */

/* The module, which lasts until the next call. */
TestBytes shape_build(const Shape *shape);

Id new_ids(uint32_t count); /* the first of so many in a row */
void put(Part part, SpvOp op, Args args);
Id put_result(Part part, SpvOp op, Id result_type, Args args); /* 0 if it has no type */
/* `head`, and then `tail` so many times. */
Args repeat(Args head, Args tail, uint32_t times);

Id type(SpvOp op, Args args);
Id number(uint32_t literal);
Id array_of(Id element, uint32_t length);
Id pointer_to(Id pointee);

/* Code goes to main, or to the callee that is open. */
void open_callee(Id function);
void close_callee(void);
void code(SpvOp op, Args args);
Id value(SpvOp op, Id result_type, Args args);
Id local(Id pointee); /* must come first in its function */
Id label(Id id);
Id current_label(void);
void branch_into(Id id); /* ends the block with a branch to `id`, and starts that one */
Id unknown_value(void);
Id unknown_condition(void);
void keep(Id result);     /* stores a UINT where others can see it */
Id open_if(Id condition); /* gives the merge block, for branch_into() */

/* constructs.c */

/* The ids of a counted loop that is marked Unroll, from the one that open_loop() gives. */
enum { HEADER, TRIP, LATCH, EXIT, COUNTER, NEXT, LOOP_IDS };

void call(Id function);
Id open_loop(Id trips);
void close_loop(Id loop);
void nest_ifs(uint32_t depth, void (*fill)(uint32_t), uint32_t size); /* around fill(size) */
/* Ends the block with a switch to `first` and, every `stride` ids, the labels after it. */
void switch_to(Id merge, Id otherwise, Id first, uint32_t stride, uint32_t cases);

#endif
