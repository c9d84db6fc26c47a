/* The checker finds each kind of corruption that a pass could make, and says where. */
#include "ir/cfg.h"
#include "ir/check.h"
#include "ir/edit.h"
#include "tests/ir/fixture.h"

#define ID(source_id) fixture_id(m, source_id)

/* The ids of `diamond`. */
enum { INT = 50, SEVEN, VARIABLE, EARLY, THEN, IN_ARM, JOIN, PHI, LATE, LAST };

static Module *diamond(void)
{
    return fixture_prepare(fixture_shader(
        "", "%50 = OpTypeInt 32 1 %51 = OpConstant %50 7 %pointer = OpTypePointer Function %uint",
        "%52 = OpVariable %pointer Function %53 = OpLoad %uint %52 "
        "OpSelectionMerge %56 None OpBranchConditional %true %54 %56 "
        "%54 = OpLabel %55 = OpNot %uint %53 OpBranch %56 "
        "%56 = OpLabel %57 = OpPhi %uint %53 %entry %55 %54 "
        "%58 = OpNot %uint %57 %59 = OpNot %uint %58 OpReturn"));
}

/* Each corruption returns the fault that it should be reported as. */
typedef Fault Corruption(Module *m);

static Fault set_arg(Module *m, uint32_t user, uint32_t index, uint32_t value, const char *what)
{
    inst_at(m, ID(user))->args[index] = ID(value);
    return (Fault){what, ID(user)};
}

static Fault use_outside_dominance(Module *m)
{
    return set_arg(m, LATE, 0, IN_ARM, "does not reach");
}

static Fault use_before_definition(Module *m)
{
    return set_arg(m, LATE, 0, LAST, "does not reach");
}

static Fault take_phi_value_from_the_wrong_edge(Module *m)
{
    return set_arg(m, PHI, 0, IN_ARM, "does not reach");
}

static Fault name_a_predecessor_twice(Module *m)
{
    return set_arg(m, PHI, 1, THEN, "predecessors");
}

static Fault mistype_a_phi(Module *m)
{
    return set_arg(m, PHI, 0, SEVEN, "types do not agree");
}

static Fault mistype_a_store(Module *m)
{
    return (Fault){"types do not agree",
                   inst_emit(m, ID(LATE), SpvOpStore, 0, ARGS(ID(VARIABLE), ID(SEVEN)))};
}

static Fault remove_a_used_value(Module *m)
{
    inst_remove(m, ID(LATE));
    return (Fault){"does not reach", ID(LAST)};
}

static Fault remove_a_used_type(Module *m)
{
    inst_remove(m, ID(INT));
    return (Fault){"before its definition", ID(SEVEN)};
}

static Fault emit_before_a_phi(Module *m)
{
    inst_emit(m, ID(PHI), SpvOpNot, ID(INT), ARGS(ID(SEVEN)));
    return (Fault){"does not lead its block", ID(PHI)};
}

static Fault emit_after_a_terminator(Module *m)
{
    inst_emit(m, ID(JOIN), SpvOpNot, ID(INT), ARGS(ID(SEVEN)));
    return (Fault){"terminator", ID(JOIN)};
}

static Fault keep_a_stale_cfg(Module *m)
{
    inst_rewrite(m, terminator_of(m, ID(THEN)), SpvOpReturn, NO_ARGS);
    return (Fault){"the CFG was kept", ID(THEN)};
}

static Fault break_a_ring(Module *m)
{
    inst_at(m, ID(LATE))->owner = ID(THEN);
    return (Fault){"ring is broken", ID(LATE)};
}

static Corruption *const corruptions[] = {
    use_outside_dominance,    use_before_definition, take_phi_value_from_the_wrong_edge,
    name_a_predecessor_twice, mistype_a_phi,         mistype_a_store,
    remove_a_used_value,      remove_a_used_type,    emit_before_a_phi,
    emit_after_a_terminator,  keep_a_stale_cfg,      break_a_ring,
};

START_TEST(corruptions_are_found)
{
    FAIL_ON_RAISE();
    Module *m = diamond();
    ck_assert_pstr_eq(check_everything(m).what, NULL);
    Fault expected = corruptions[_i](m);
    Fault found = check_everything(m);
    ck_assert_ptr_nonnull(found.what);
    ck_assert_contains(found.what, expected.what);
    ck_assert_uint_eq(found.where, expected.where);
}
END_TEST

START_TEST(the_writer_refuses_a_dangling_id)
{
    FAIL_ON_RAISE();
    Module *m = diamond();
    remove_a_used_value(m);
    if (!setjmp(fixture_failure.jump)) {
        module_write(m, WRITE_SOURCE_IDS);
        ck_abort_msg("it was written");
    }
    ck_assert_int_eq(fixture_failure.reason, REASON_OPTIMIZER_FAULT);
    ck_assert_contains(fixture_failure.message, "undefined id");
}
END_TEST

TCase *checker_case(void)
{
    TCase *tcase = test_case("checker");
    tcase_add_loop_test(tcase, corruptions_are_found, 0, TEST_COUNT(corruptions));
    tcase_add_test(tcase, the_writer_refuses_a_dangling_id);
    return tcase;
}
