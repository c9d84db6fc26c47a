"""What the registry does not say: which structures and members are recorded, and when.

Members go by their structure's `key`: VkPipelineViewportStateCreateInfo is Viewport. The generator
fails on a key that names nothing.
"""
import re


def key(structure: str) -> str:
    return re.sub(r"^Vk(Pipeline)?|(State)?(CreateInfo)?(KHR|EXT|NV|AMD|QCOM)?$", "", structure)


ROOTS = """VkInstanceCreateInfo VkDeviceCreateInfo VkSamplerYcbcrConversionCreateInfo
    VkSamplerCreateInfo VkDescriptorSetLayoutCreateInfo VkPipelineLayoutCreateInfo
    VkRenderPassCreateInfo VkRenderPassCreateInfo2 VkGraphicsPipelineCreateInfo
    VkComputePipelineCreateInfo VkRayTracingPipelineCreateInfoKHR VkRayTracingPipelineCreateInfoNV
    VkShaderCreateInfoEXT""".split()

HANDLES = {
    "VkShaderModule": "OBJECT_CODE",
    "VkSamplerYcbcrConversion": "OBJECT_SAMPLER_CONVERSION",
    "VkSampler": "OBJECT_SAMPLER",
    "VkDescriptorSetLayout": "OBJECT_SET_LAYOUT",
    "VkPipelineLayout": "OBJECT_PIPELINE_LAYOUT",
    "VkRenderPass": "OBJECT_RENDER_PASS",
    "VkPipeline": "OBJECT_PIPELINE",
}

# Nothing that is compiled depends on these, or the encoder reads them itself.
SKIPPED = """VkDebugReportCallbackCreateInfoEXT VkDebugUtilsMessengerCreateInfoEXT
    VkDebugUtilsObjectNameInfoEXT VkValidationFlagsEXT VkValidationFeaturesEXT
    VkLayerSettingsCreateInfoEXT VkDirectDriverLoadingListLUNARG VkExportMetalObjectCreateInfoEXT
    VkDevicePrivateDataCreateInfo VkDeviceGroupDeviceCreateInfo
    VkDeviceDeviceMemoryReportCreateInfoEXT VkPerformanceQueryReservationInfoKHR
    VkDeviceQueueShaderCoreControlCreateInfoARM VkExternalComputeQueueDeviceCreateInfoNV
    VkOpaqueCaptureDescriptorDataCreateInfoEXT VkRenderPassCreationFeedbackCreateInfoEXT
    VkRenderPassSubpassFeedbackCreateInfoEXT VkPipelineCreationFeedbackCreateInfo
    VkPipelineBinaryInfoKHR VkShaderModuleCreateInfo VkShaderModuleValidationCacheCreateInfoEXT
    VkPipelineShaderStageModuleIdentifierCreateInfoEXT""".split()

# These hold addresses or numbers that only one process knows. Shader groups also have rules for
# ignored members that are not implemented.
REFUSED = """VkExternalFormatANDROID VkExternalFormatQNX VkExternalFormatOHOS
    VkComputePipelineIndirectBufferInfoNV VkSamplerCustomBorderColorIndexCreateInfoEXT
    VkGraphicsPipelineShaderGroupsCreateInfoNV""".split()

PIPELINES = ["GraphicsPipeline", "ComputePipeline", "RayTracingPipeline"]

# These take no bytes, so adding or removing one of a known structure would change the format.
OMITTED = """Instance.enabledLayerCount Instance.ppEnabledLayerNames Device.enabledLayerCount
    Device.ppEnabledLayerNames Device.queueCreateInfoCount Device.pQueueCreateInfos Shader.codeSize
    RayTracingShaderGroup.pShaderGroupCaptureReplayHandle""".split()
OMITTED += [f"{p}.basePipeline{m}" for p in PIPELINES for m in ("Handle", "Index")]

# The Rule of schema.h that each member or chained structure follows. NONE says that a pointer
# which the registry marks `noautovalidity` is always read.
RULES = {
    "NONE": "Shader.pSetLayouts RenderingAttachmentLocationInfo.pColorAttachmentLocations "
    "AttachmentSampleCountInfo.pColorAttachmentSamples",
    "UNLESS_VALID": "Sampler.borderColor AttachmentReference2.aspectMask "
    "DescriptorSetLayoutBinding.stageFlags SampleLocationsInfo.sampleLocationsPerPixel "
    "SubpassDescriptionDepthStencilResolve.depthResolveMode "
    "SubpassDescriptionDepthStencilResolve.stencilResolveMode "
    "AttachmentSampleCountInfo.depthStencilAttachmentSamples",
    "PROGRAM_NAME": "ApplicationInfo.pApplicationName ApplicationInfo.pEngineName",
    "IMMUTABLE_SAMPLERS": "DescriptorSetLayoutBinding.pImmutableSamplers",
    "SAMPLE_ORDERS": "ViewportCoarseSampleOrder.customSampleOrderCount "
    "ViewportCoarseSampleOrder.pCustomSampleOrders",
    "FLAGS": " ".join(f"{p}.flags" for p in PIPELINES),
    "FLAGS_2": "CreateFlags2.flags",
    "LAYOUT": " ".join(f"{p}.layout" for p in PIPELINES),
    "RENDER_PASS": "GraphicsPipeline.renderPass GraphicsPipeline.subpass",
    "STAGES": "GraphicsPipeline.stageCount GraphicsPipeline.pStages",
    "VERTEX_INPUT": "GraphicsPipeline.pVertexInputState",
    "INPUT_ASSEMBLY": "GraphicsPipeline.pInputAssemblyState",
    "TESSELLATION": "GraphicsPipeline.pTessellationState",
    "VIEWPORT": "GraphicsPipeline.pViewportState",
    "VIEWPORTS": "Viewport.pViewports",
    "SCISSORS": "Viewport.pScissors",
    "RASTERIZATION": "GraphicsPipeline.pRasterizationState DiscardRectangle",
    "MULTISAMPLE": "GraphicsPipeline.pMultisampleState",
    "DEPTH_STENCIL": "GraphicsPipeline.pDepthStencilState",
    "COLOR_BLEND": "GraphicsPipeline.pColorBlendState",
    "BLEND_ATTACHMENTS": "ColorBlend.pAttachments",
    "SHADING_RATE": "FragmentShadingRate FragmentShadingRateEnum",
    "FRAGMENT_SHADER": "RepresentativeFragmentTest",
    "RENDERING": "Rendering CustomResolve",
    "RENDERING_INPUTS": "RenderingInputAttachmentIndexInfo",
    "RENDERING_OUTPUTS": "RenderingAttachmentLocationInfo AttachmentSampleCountInfo " + " ".join(
        f"{s}.{m}" for s in ("Rendering", "CustomResolve") for m in (
            "colorAttachmentCount", "pColorAttachmentFormats", "depthAttachmentFormat",
            "stencilAttachmentFormat")),
}

# What each VK_DYNAMIC_STATE_ replaces. Counts and sizes that a driver may still look at stay.
DYNAMIC = {
    "VERTEX_INPUT_EXT": "GraphicsPipeline.pVertexInputState",
    "PRIMITIVE_RESTART_ENABLE": "InputAssembly.primitiveRestartEnable",
    "PRIMITIVE_TOPOLOGY": "InputAssembly.topology",
    "TESSELLATION_DOMAIN_ORIGIN_EXT": "TessellationDomainOrigin.domainOrigin",
    "VIEWPORT_W_SCALING_NV": "ViewportWScaling.pViewportWScalings",
    "VIEWPORT_SWIZZLE_NV": "ViewportSwizzle.pViewportSwizzles",
    "EXCLUSIVE_SCISSOR_NV": "ViewportExclusiveScissor.pExclusiveScissors",
    "VIEWPORT_SHADING_RATE_PALETTE_NV": "ViewportShadingRateImage.pShadingRatePalettes",
    "VIEWPORT_COARSE_SAMPLE_ORDER_NV": "ViewportCoarseSampleOrder.sampleOrderType "
    "ViewportCoarseSampleOrder.customSampleOrderCount "
    "ViewportCoarseSampleOrder.pCustomSampleOrders",
    "DEPTH_CLAMP_RANGE_EXT": "ViewportDepthClampControl.depthClampMode "
    "ViewportDepthClampControl.pDepthClampRange",
    "DISCARD_RECTANGLE_EXT": "DiscardRectangle.pDiscardRectangles",
    "DISCARD_RECTANGLE_MODE_EXT": "DiscardRectangle.discardRectangleMode",
    "POLYGON_MODE_EXT": "Rasterization.polygonMode",
    "CULL_MODE": "Rasterization.cullMode",
    "FRONT_FACE": "Rasterization.frontFace",
    "LINE_WIDTH": "Rasterization.lineWidth",
    "DEPTH_BIAS": "Rasterization.depthBiasConstantFactor Rasterization.depthBiasClamp "
    "Rasterization.depthBiasSlopeFactor",
    "CONSERVATIVE_RASTERIZATION_MODE_EXT":
        "RasterizationConservative.conservativeRasterizationMode",
    "PROVOKING_VERTEX_MODE_EXT": "RasterizationProvokingVertex.provokingVertexMode",
    "LINE_RASTERIZATION_MODE_EXT": "RasterizationLine.lineRasterizationMode",
    "LINE_STIPPLE": "RasterizationLine.lineStippleFactor RasterizationLine.lineStipplePattern",
    "RASTERIZATION_SAMPLES_EXT": "Multisample.rasterizationSamples",
    "SAMPLE_MASK_EXT": "Multisample.pSampleMask",
    "SAMPLE_LOCATIONS_EXT": "SampleLocations.sampleLocationsInfo",
    "SAMPLE_LOCATIONS_ENABLE_EXT": "SampleLocations.sampleLocationsEnable",
    "VIEWPORT_W_SCALING_ENABLE_NV": "ViewportWScaling.viewportWScalingEnable",
    "COVERAGE_MODULATION_MODE_NV": "CoverageModulation.coverageModulationMode",
    "COVERAGE_MODULATION_TABLE_ENABLE_NV": "CoverageModulation.coverageModulationTableEnable",
    "COVERAGE_MODULATION_TABLE_NV": "CoverageModulation.pCoverageModulationTable",
    "COVERAGE_REDUCTION_MODE_NV": "CoverageReduction.coverageReductionMode",
    "SHADING_RATE_IMAGE_ENABLE_NV": "ViewportShadingRateImage.shadingRateImageEnable",
    "FRAGMENT_SHADING_RATE_KHR": "FragmentShadingRate.fragmentSize FragmentShadingRate.combinerOps "
    "FragmentShadingRateEnum.shadingRateType FragmentShadingRateEnum.shadingRate "
    "FragmentShadingRateEnum.combinerOps",
    "DEPTH_COMPARE_OP": "DepthStencil.depthCompareOp",
    "DEPTH_BOUNDS": "DepthStencil.minDepthBounds DepthStencil.maxDepthBounds",
    "STENCIL_OP": "StencilOp.failOp StencilOp.passOp StencilOp.depthFailOp StencilOp.compareOp",
    "STENCIL_COMPARE_MASK": "StencilOp.compareMask",
    "STENCIL_WRITE_MASK": "StencilOp.writeMask",
    "STENCIL_REFERENCE": "StencilOp.reference",
    "LOGIC_OP_ENABLE_EXT": "ColorBlend.logicOpEnable",
    "LOGIC_OP_EXT": "ColorBlend.logicOp",
    "BLEND_CONSTANTS": "ColorBlend.blendConstants",
    "COLOR_BLEND_ENABLE_EXT": "ColorBlendAttachment.blendEnable",
    "COLOR_BLEND_EQUATION_EXT": " ".join(f"ColorBlendAttachment.{m}" for m in (
        "srcColorBlendFactor", "dstColorBlendFactor", "colorBlendOp", "srcAlphaBlendFactor",
        "dstAlphaBlendFactor", "alphaBlendOp")),
    "COLOR_WRITE_MASK_EXT": "ColorBlendAttachment.colorWriteMask",
    "COLOR_BLEND_ADVANCED_EXT": "ColorBlendAdvanced.blendOverlap",
    "COLOR_WRITE_ENABLE_EXT": "ColorWrite.pColorWriteEnables",
}

# Members that are ignored while this sibling is zero.
ENABLES = {
    "Sampler.maxAnisotropy": "anisotropyEnable",
    "Sampler.compareOp": "compareEnable",
    "ColorBlend.logicOp": "logicOpEnable",
    "ViewportWScaling.pViewportWScalings": "viewportWScalingEnable",
    "ViewportShadingRateImage.pShadingRatePalettes": "shadingRateImageEnable",
    "ViewportDepthClampControl.pDepthClampRange": "depthClampMode",
    "SampleLocations.sampleLocationsInfo": "sampleLocationsEnable",
    "CoverageModulation.pCoverageModulationTable": "coverageModulationTableEnable",
}

# Where the registry's `optional` differs from whether a member that is not ignored may be null.
OPTIONAL = "RenderingAttachmentLocationInfo.pColorAttachmentLocations".split()
REQUIRED = """ShaderStage.module Shader.pName Shader.pSetLayouts Shader.pPushConstantRanges
    GraphicsPipeline.pStages GraphicsPipeline.pVertexInputState GraphicsPipeline.pInputAssemblyState
    GraphicsPipeline.pTessellationState GraphicsPipeline.pViewportState
    GraphicsPipeline.pRasterizationState GraphicsPipeline.pMultisampleState
    GraphicsPipeline.pDepthStencilState GraphicsPipeline.pColorBlendState Viewport.pViewports
    Viewport.pScissors ColorBlend.pAttachments ViewportDepthClampControl.pDepthClampRange""".split()
REQUIRED += [f"{p}.layout" for p in PIPELINES]
