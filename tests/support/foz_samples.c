#include "tests/support/foz_samples.h"

#define LAYOUT "'layout':'" FOZ_USUAL "',"

const FozSample foz_samples[] = {
    {SAMPLE_DXVK, FOZ_APPLICATION, NULL,
     "'applicationInfo':{'applicationName':'game.exe','engineName':'DXVK','applicationVersion':0,"
     "'engineVersion':8388608,'apiVersion':4206592},'physicalDeviceFeatures':{"
     "'robustBufferAccess':1,'pNext':[{'sType':1000335000,'robustImageAccess':1}]}"},
    {SAMPLE_BORDER_SAMPLER, FOZ_SAMPLER, "samplers",
     "'flags':0,'minFilter':1,'mipLodBias':-0.5,'maxLod':1000.0,'borderColor':1000287004,"
     "'pNext':[{'sType':1000287000,'customBorderColor':[1,2,3,4294967295],'format':37},"
     "{'sType':1000411001,'srgb':0,'components':{'r':3,'g':4,'b':5,'a':6}}]"},
    {SAMPLE_VIDEO_SAMPLER, FOZ_SAMPLER, "samplers",
     "'addressModeU':2,'addressModeV':2,'addressModeW':2,'pNext':[{'sType':1000156000,"
     "'format':1000156003,'ycbcrModel':2,'ycbcrRange':1,'components':[5,0,3,0],"
     "'xChromaOffset':1,'yChromaOffset':1,'chromaFilter':0,'forceExplicitReconstruction':0}]"},
    {SAMPLE_SET_LAYOUT, FOZ_SET_LAYOUT, "setLayouts",
     "'bindings':[{'descriptorType':1000351000,'descriptorCount':1,'stageFlags':16,'binding':0},"
     "{'descriptorType':1,'descriptorCount':2,'stageFlags':16,'binding':1,"
     "'immutableSamplers':['0000000000000003','0000000000000004']}],"
     "'pNext':[{'sType':1000351002,'mutableDescriptorTypeLists':[[2,3],[]]},"
     "{'sType':1000161000,'bindingFlags':[4,0]}]"},
    {SAMPLE_RENDER_PASS_2, FOZ_RENDER_PASS, "renderPasses2",
     "'attachments':[{'format':126,'samples':4,'finalLayout':1},"
     "{'format':126,'samples':1,'finalLayout':1}],'subpasses':[{'viewMask':0,"
     "'depthStencilAttachment':{'attachment':0,'layout':1,'aspectMask':2},"
     "'pNext':[{'sType':1000199001,'depthResolveMode':1,'stencilResolveMode':0,"
     "'depthStencilResolveAttachment':{'attachment':1,'layout':1,'aspectMask':2}}]}]"},
    {SAMPLE_LIBRARY, FOZ_GRAPHICS, "graphicsPipelines",
     LAYOUT "'renderPass':'0000000000000006','rasterizationState':{'lineWidth':1.0},"
            "'viewportState':{'viewportCount':1,'scissorCount':1,"
            "'scissors':[{'x':3,'y':4,'width':5,'height':6}]},'dynamicState':{'dynamicState':[0]},"
            "'stages':[{'name':'main','module':'0000000000000001','stage':1,'specializationInfo':{"
            "'dataSize':4,'data':'AQIDBA==','mapEntries':[{'offset':0,'size':4,'constantID':9}]}}],"
            "'pNext':[{'sType':1000320002,'flags':2},{'sType':1000470005,'flags':4294969344}]"},
    {SAMPLE_LINKED, FOZ_GRAPHICS, "graphicsPipelines",
     LAYOUT "'flags':2048,'basePipelineHandle':'00000000000000ff','basePipelineIndex':-1,"
            "'pNext':[{'libraries':['0000000000000007'],'sType':1000290000}]"},
    {SAMPLE_RAY_TRACING, FOZ_RAY_TRACING, "raytracingPipelines",
     LAYOUT "'maxPipelineRayRecursionDepth':1,"
            "'stages':[{'name':'main','module':'0000000000000001','stage':256}],"
            "'libraryInterface':{'maxPipelineRayPayloadSize':16,"
            "'maxPipelineRayHitAttributeSize':8},'libraryInfo':{'libraries':[]},"
            "'groups':[{'anyHitShader':4294967295,'intersectionShader':4294967295,"
            "'generalShader':0,'closestHitShader':4294967295,'type':0}]"},
    {SAMPLE_HEAP_COMPUTE, FOZ_COMPUTE, "computePipelines",
     LAYOUT "'stage':{'stage':32,'module':'0000000000000001','name':'main','pNext':[{"
            "'sType':1000135006,'mappings':[{'descriptorSet':0,'firstBinding':0,'bindingCount':1,"
            "'resourceMask':1,'source':0,'sourceData':{'constantOffset':{'heapOffset':64,"
            "'embeddedSampler':{'maxLod':2.0}}}}]}]}"},
    {0},
};

uint64_t foz_write_sample(FozWriter *writer, const FozSample *sample)
{
    return foz_write_object(writer, sample->tag, sample->collection, sample->hash, sample->members);
}
