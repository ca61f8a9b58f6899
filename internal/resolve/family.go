package resolve

import (
	"strings"

	"github.com/relata/relata/internal/text/names"
)

const (
	person       = "person"
	organization = "organization"
	place        = "place"
)

var commonFamilies = func() map[string]string {
	families := map[string]string{}
	for family, types := range map[string]string{
		person: "person people per peop human individual author artist actor athlete politician scientist doctor " +
			"employee character 人物 人 人名 娱乐人物 历史人物",
		organization: "organization organisation org company corporation firm business bank institution university " +
			"school agency team party charity 企业 公司 机构 组织 学校 組織 会社 企業",
		place: "place location loc gpe city town village country region state province county continent river " +
			"地点 城市 国家 行政区 場所 地名 都市",
		"work":  "work book film movie album song product 作品 图书作品 影视作品 歌曲 音乐专辑 产品 製品",
		"event": "event 事件",
	} {
		for name := range strings.FieldsSeq(types) {
			families[name] = family
		}
	}
	return families
}()

// family returns "" for a type that may coincide with any other.
func (r *Rules) family(entityType string) string {
	folded := names.Fold(entityType)
	if family, ok := r.families[folded]; ok {
		return family
	}
	return commonFamilies[folded]
}

func compatible(familyA, familyB string) bool {
	return familyA == familyB || familyA == "" || familyB == ""
}

// placeAndBody is true of the two families that a verdict may join. A plant, a port or a school is typed as either, and
// is called by the name of its town.
func placeAndBody(familyA, familyB string) bool {
	return familyA == place && familyB == organization || familyA == organization && familyB == place
}
