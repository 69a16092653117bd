"""What tests type in. It needs no Django, so that benchmarks and scripts can use it too."""

PASSWORD = "a long test password"

RIVER = (
    "城市河道的生态修复不能只靠清淤和硬化护岸。恢复浅滩、深潭和弯曲的河形，可以让水流速度出现差异，"
    "为鱼类和底栖动物提供不同的栖息环境。沿岸保留一定宽度的植被缓冲带，还能拦截雨水带来的泥沙和氮磷，减轻水体富营养化。"
)
RIVER_REWORDED = (
    "想修复城市河流的生态，光清理淤泥、把岸坡做硬是不够的。把浅滩、深潭以及蜿蜒的河道形态恢复起来，流速就会有快有慢，"
    "鱼和底栖动物便有了多样的栖息地。在两岸留出足够宽的植被缓冲带，也可以挡住随雨水而来的泥沙与氮磷，缓解水体的富营养化。"
)
PRINTING = (
    "雕版印刷要为每一页单独刻一块木板，费工费料，刻错一个字往往整块作废。活字印刷把单字做成可以反复使用的字模，"
    "排版之后即可付印，印完拆版再用。不过汉字数量庞大，备齐字模的成本很高，所以雕版在此后数百年里仍是主流。"
)
BEES = (
    "A honeybee that has found a rich patch of flowers returns to the hive and dances on the comb. The angle of her "
    "run tells the others the direction of the food relative to the sun, and its duration tells them how far to fly."
)
HONEST = (
    "上个周末我跟着外婆学包粽子。糯米要提前泡一夜，粽叶得先用开水烫软。我包的第一个刚下锅就散开了，"
    "外婆笑着让我把线再绕紧两圈。到了傍晚，厨房里总算飘出了熟悉的香味。"
)
SOURCES = {"river.txt": RIVER, "printing.txt": PRINTING, "bees.txt": BEES}
