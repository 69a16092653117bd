"""Texts of our own for quantising a model and for verifying the result. The two sets share nothing."""

CALIBRATION = (
    "本文以某市三所中学为例，分析了课堂提问对学生思维发展的影响。",
    "实验结果表明，当温度升至85℃时，样品的抗拉强度下降了12.6%（见表3）。",
    "然而，这一观点并没有得到多数学者的认同；相反，它引发了持续多年的争论！",
    "怎么修改登录密码？",
    "第二章 文献综述",
    "好",
    "他推开门，看见母亲坐在灯下补衣裳，便轻声说：“我回来了。”",
    "设 f(x) = αx² + βx + γ，其中 α ≠ 0，则 f′(x) = 2αx + β。",
    "合同一方未按约定履行义务的，对方可以要求其继续履行、采取补救措施，也可以请求赔偿由此造成的损失。"
    "在审判实践中，损失的范围往往难以确定，法院通常结合行业惯例、当事人的过错程度以及市场价格的波动加以判断，"
    "这使得同类案件的结果相差很大，也给企业的经营带来了不确定性。",
    "臺灣的茶葉產業在十九世紀後期迅速發展",
    "We trained the model on 40,000 images and report the mean of five runs.",
    "Although the committee met twice in March, it could not agree on a budget; the decision, which affects "
    "nearly every department, was therefore put off until the new director had taken office.",
    "Why does bread go stale?",
    "[12] Wang L, Chen Y. Soil moisture (0-20 cm), 2019, 41(3): 77-85.",
    "",
)

PROBES = (
    "随着城市规模扩大，地下水位逐年下降，部分地区出现了地面沉降。",
    "如何申请退货",
    "患者术后第3天体温恢复正常，白细胞计数为7.2×10⁹/L。",
    "The river floods every spring, and the farmers have learned to plant late.",
)
