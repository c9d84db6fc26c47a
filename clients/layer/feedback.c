#include "clients/layer/feedback.h"

#define FEEDBACK_TYPE VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO

struct Feedback {
    VkPipelineCreationFeedbackCreateInfo request;
    VkPipelineCreationFeedback whole;
    VkPipelineCreationFeedback stages[];
};

Feedback *feedback_new(Scratch *scratch, const PipelineInfo *info, const PipelineView *view)
{
    /* RADV also writes the feedback of the libraries' stages, beyond the count that it is given. */
    if (view->stage_count == 0 || pipeline_info_has_libraries(info) ||
        chain_find(info->any.pNext, FEEDBACK_TYPE))
        return NULL;
    Feedback *feedback =
        scratch_array(scratch, 1, sizeof *feedback + view->stage_count * sizeof *feedback->stages);
    if (feedback)
        feedback->request = (VkPipelineCreationFeedbackCreateInfo){
            FEEDBACK_TYPE, NULL, &feedback->whole, view->stage_count, feedback->stages};
    return feedback;
}

void feedback_attach(Feedback *feedback, PipelineInfo *info)
{
    feedback->request.pNext = info->any.pNext;
    info->any.pNext = &feedback->request;
}

TallyCounter feedback_origin(const Feedback *feedback)
{
    /* A coarse clock, by which the whole took no time, tells nothing. */
    if (!(feedback->whole.flags & VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT) ||
        feedback->whole.duration == 0)
        return TALLY_NOT_ASKED;
    for (uint32_t i = 0; i < feedback->request.pipelineStageCreationFeedbackCount; i++)
        if (feedback->stages[i].duration > 0)
            return TALLY_COMPILED;
    return TALLY_DRIVER_HAD;
}
