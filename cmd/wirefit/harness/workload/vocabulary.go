package workload

import "strings"

var (
	words = strings.Fields(`account api archive backup basket billing blue cache catalog checkout cloud
		coffee connection customer daily data delivery design device early email engine event export fast
		feature garden gateway green history home image index inventory invoice job language library limit
		local market media message mobile music network new notification of offer on order outdoor partner
		payment photo policy price product queue recommendation region report request retry review river
		search secure service session shipping sport storage stream summer support the ticket to token
		travel update user video warehouse weekly winter with worker`)

	givenNames = strings.Fields(`Ada Aisha Alexander Ana Ben Carlos Charlotte Chen Daniel Elena Emma Fatima
		Hannah Hiroshi Ivan James Jo Kwame Lars Li Maria Mohammed Noah Olivia Priya Sebastian Sofia Wei Yuki`)

	familyNames = strings.Fields(`Adams Andersson Brown Costa Dubois Fernandez García Ivanova Johnson Khan Kim
		Kowalski Lee Martin Müller Ng Nguyen O'Brien Okafor Patel Rossi Sato Smith Wang Williams Zhang`)

	hanzi = []rune("天地山川风云雨雪春夏秋冬东南西北日月星辰江河湖海花草林木金石水火" +
		"人民国家城市学校工作生活时间世界文化历史科技发展经济社会服务产品" +
		"新旧大小高长明清安平和美好乐远近红绿蓝白书画诗歌音茶米酒龙凤鹤马")

	emoji = strings.Fields("😀 😂 😍 🎉 🔥 👍 👍🏽 🙏 🚀 🛒 ❤️ ✨ 🇯🇵")

	chineseBrands   = strings.Fields("青竹 远山 星河 白鹭 云帆 小满 北辰")
	chineseProducts = strings.Fields(`无线蓝牙耳机 机械键盘 不锈钢保温杯 纯棉短袖T恤 龙井茶250g 智能手表 护眼台灯
		双肩背包 电饭煲4L 跑步鞋 移动电源20000mAh 儿童绘本（全十册） 雨伞 27英寸4K显示器`)
	englishProducts = []string{
		"Wireless Mouse", "USB-C Cable, 2 m", "Notebook", `27" Monitor`, "Salt & Pepper Mill", "Desk Lamp",
		"Noise-Cancelling Over-Ear Headphones", "Running Shoes", "Mug", "Organic Green Tea (100 bags)",
		"Stainless Steel Water Bottle", "Men's Rain Jacket", "Mechanical Keyboard", "Yoga Mat",
	}

	chineseCities = []city{
		{"北京市", "北京市", 100}, {"上海市", "上海市", 200}, {"广东省", "深圳市", 518}, {"广东省", "广州市", 510},
		{"浙江省", "杭州市", 310}, {"四川省", "成都市", 610}, {"黑龙江省", "哈尔滨市", 150},
		{"内蒙古自治区", "呼和浩特市", 10}, {"湖北省", "武汉市", 430},
	}
	englishCities = []city{
		{"California", "San Francisco", 941}, {"Texas", "Austin", 787}, {"New York", "Buffalo", 142},
		{"Massachusetts", "Boston", 21}, {"Ohio", "Columbus", 432}, {"Utah", "Salt Lake City", 841},
	}

	userAgents = []string{
		"Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/126.0.0.0 Safari/537.36",
		"Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Mobile/15E148",
		"Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
		"ShopApp/5.12 (Android 14)",
		"okhttp/4.12.0",
	}

	// states is indexed by model.State.
	states = strings.Fields("unknown queued processing waiting_for_approval completed failed canceled")
)

type city struct {
	province, name string
	zipPrefix      int
}
